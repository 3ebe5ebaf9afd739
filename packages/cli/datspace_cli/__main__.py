from datspace_cli.main import main

main()
