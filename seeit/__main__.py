from seeit.cli.main import main

main()
