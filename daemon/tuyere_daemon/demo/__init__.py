"""`tuyere demo`: the whole product on one machine, with nothing else installed."""
