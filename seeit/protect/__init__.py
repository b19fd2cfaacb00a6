"""`seeit protect`: find the secrets, and block them for every assistant in use."""
