"""Execute notebooks and build the site. The public way in is the `rolebook` command."""
