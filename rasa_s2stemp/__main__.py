import sys

from rasa_s2stemp.cli.main import main

sys.exit(main())
