"""examples/python on NumPy's arrays and, where they are installed and have a GPU, on CuPy's and PyTorch's."""
import importlib
import unittest

import numpy as np
from heddle_example import saxpy


class Saxpy(unittest.TestCase):
    def library(self, name):
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is not installed")

    def test_writes_through_any_strides(self):
        x = np.arange(100_003, dtype=np.float32)
        x.flags.writeable = False
        table = np.ones((x.size, 2), dtype=np.float32)
        saxpy(2, x, table[::-1, 1])
        np.testing.assert_array_equal(table, np.stack([np.ones_like(x), 1 + 2 * x[::-1]], axis=1))
        saxpy(2, x[:0], table[:0, 0])

    def test_refuses_what_it_cannot_change_in_place(self):
        x = np.ones(3, dtype=np.float32)
        self.assertRaises(TypeError, saxpy, 2, x, np.ones(3))
        self.assertRaises(TypeError, saxpy, 2, x, np.broadcast_to(x[0], 3))
        self.assertRaisesRegex(ValueError, "differ in length", saxpy, 2, x, x[:2].copy())

    def test_runs_on_cupys_stream(self):
        cupy = self.library("cupy")
        if not cupy.is_available():
            self.skipTest("there is no GPU")
        with cupy.cuda.Stream(non_blocking=True) as stream:
            x, y = cupy.arange(4, dtype="float32"), cupy.ones(4, dtype="float32")
            saxpy(2, x, y, stream=stream.ptr)
            self.assertEqual(y.tolist(), [1, 3, 5, 7])

    def test_runs_on_pytorchs_stream(self):
        torch = self.library("torch")
        if not torch.cuda.is_available():
            self.skipTest("there is no GPU")
        with torch.cuda.stream(torch.cuda.Stream()):
            x, y = torch.arange(4.0, device="cuda"), torch.ones(4, device="cuda")
            saxpy(2, x, y, stream=torch.cuda.current_stream().cuda_stream)
            self.assertEqual(y.tolist(), [1, 3, 5, 7])


unittest.main(verbosity=2)
