"""A guide as HTML: the saved page, and the part of the web page that shows it."""
