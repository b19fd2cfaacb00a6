"""File formats that no library of ours reads as they are written. Knows no assistant."""
