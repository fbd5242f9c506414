"""Discord accounts ("host accounts"), and how one signs in to the dashboard or is linked to a user."""
