"""Starts the dashboard: `python app.py [--host HOST] [--port PORT] [--data DIR]`."""

from eigenlens.components.cli import main

if __name__ == "__main__":
    main()
