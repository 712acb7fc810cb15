"""`python app.py` serves the playground, and so does `gunicorn app:app`."""

from forest.cli import main
from forest.cli.serve import read_directory_variables
from forest.cli.tables import publish_tables
from forest.server.app import create_app
from forest.server.resources import count_default_workers
from forest.server.tuning import tune_process

if __name__ == "__main__":
    main()
else:
    tune_process()
    directories = read_directory_variables()
    tables = publish_tables(directories["data"])
    app = create_app(directories["lessons"], worker_count=count_default_workers(), tables=tables)
