"""What happens at the table. Each procedure turns a state and dice into events."""
