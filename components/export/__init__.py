"""What leaves the page: figures for print, and the HTML file."""
