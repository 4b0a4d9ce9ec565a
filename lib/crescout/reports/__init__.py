"""The HTML page, and the style, figures and tables that all reports share."""
