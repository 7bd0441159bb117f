"""The action space of a PettingZoo environment. Stored pickles name its class."""

from typing import Any

import numpy as np
from gymnasium import spaces

_INT8 = np.dtype(np.int8)


class Discrete(spaces.Discrete):
    """It draws the same samples as Gymnasium's, whose checks of a mask take longer than all the rest of a step."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if type(mask) is np.ndarray and mask.dtype is _INT8 and mask.shape == (self.n,) and probability is None:
            (legal,) = mask.view(bool).nonzero()  # far quicker than of integers
            if 0 < len(legal) == mask[legal].tobytes().count(1):
                return legal[self.np_random.integers(len(legal))]
        return super().sample(mask) if probability is None else super().sample(mask, probability)
