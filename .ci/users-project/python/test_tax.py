from tax import TAX_PERCENT


# It passes only on the workspace's copy, which the trial has changed.
def test_tax():
    assert TAX_PERCENT == 20
