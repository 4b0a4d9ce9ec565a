import pickle

import pytest

from crescout import CrescoutError, Settings
from crescout.model.registry import DEFAULT_METHOD, METHODS, settings_class
from crescout.model.settings import all_options
from helpers import MOTIFS


def test_the_front_door_gives_each_method_its_own_options():
    settings = Settings("svm-mocca", MOTIFS, 300, kernel="rbf")
    assert isinstance(settings, Settings)
    assert (settings.method, settings.window, settings.kernel) == ("svm-mocca", 300, "rbf")
    assert Settings().method == DEFAULT_METHOD
    assert not hasattr(Settings("predictor"), "kernel")


def test_another_methods_option_is_refused_unless_it_has_its_default():
    assert Settings("predictor", kernel="quadratic", features=[]) == Settings("predictor")
    with pytest.raises(CrescoutError, match="--kernel has no effect on predictor"):
        Settings("predictor", kernel="rbf")
    with pytest.raises(TypeError, match="kernal"):
        Settings("svm-mocca", kernal="rbf")


def test_settings_are_values():
    settings = Settings("custom", features="GC", learner="lda")
    assert pickle.loads(pickle.dumps(settings)) == settings
    assert settings.replace(seed=2) == Settings("custom", features=("GC",), learner="lda", seed=2)
    assert settings.replace(seed=2) != settings
    with pytest.raises(AttributeError):
        settings.seed = 2


@pytest.mark.parametrize("method", METHODS)
def test_methods_agree_on_their_names_and_on_what_an_option_means(method):
    assert settings_class(method).method == method
    for name, option in settings_class(method).options().items():
        assert option is all_options()[name]
