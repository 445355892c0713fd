"""sdfkit beside its peers. Run `python -m benchmarks [NAME ...]` from the checkout."""
