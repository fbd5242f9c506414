"""The editor's pages and API: saving, Test, history, templates, import and export."""
