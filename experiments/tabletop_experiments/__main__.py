from tabletop_experiments.cli import main

raise SystemExit(main())
