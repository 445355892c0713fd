"""The methods and handles that users call. They validate, and then edit the simulation."""
