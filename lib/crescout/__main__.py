"""`python -m crescout`."""

from crescout.cli.main import crescout

crescout()
