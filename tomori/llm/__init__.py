"""The only code that calls model endpoints. Start at model_client.py. Only transport.py opens connections."""
