from tests.conformance.command import main

main(prog_name="python -m tests.conformance")
