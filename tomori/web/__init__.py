"""What all pages, API views, sockets and the admin share."""
