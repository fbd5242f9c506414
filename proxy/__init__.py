"""Who said a message, and which message to answer, when PluralKit may repost it."""
