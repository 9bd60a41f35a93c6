import pytest
from rates import assert_rate


def test_the_tolerance_is_binomial():
    # Of 100 at 0.95, 86 or fewer has a chance of 0.0005, and 87 or fewer of 0.0015.
    assert_rate([True] * 87 + [False] * 13, at_least=0.95)
    assert_rate([False] * 87 + [True] * 13, at_most=0.05)
    with pytest.raises(AssertionError):
        assert_rate([True] * 86 + [False] * 14, at_least=0.95)
    with pytest.raises(AssertionError):
        assert_rate([False] * 86 + [True] * 14, at_most=0.05)


def test_a_check_that_cannot_fail_is_refused():
    with pytest.raises(ValueError, match="never"):
        assert_rate([True, True], at_least=0.9)
