from math import prod

import numpy as np
import pytest
from gguf import GGMLQuantizationType as Kind
from gguf import GGUFReader, GGUFWriter, dequantize

from random_gguf import SHAPES, Shape, tensors, write


@pytest.mark.parametrize(("name", "billions"), [("llm", 4.02), ("embedder", 0.6)])
def test_each_shape_has_as_many_weights_as_its_model(name, billions):
    assert round(sum(prod(size) for _, size, _ in tensors(SHAPES[name])) / 1e9, 2) == billions


@pytest.mark.parametrize("kinds", [(Kind.Q4_K, Kind.Q6_K), (Kind.Q8_0, Kind.Q8_0)])
def test_the_weights_are_small_numbers_and_the_vocabulary_is_filled_up(tmp_path, kinds):
    donor = GGUFWriter(tmp_path / "donor.gguf", "llama")
    donor.add_token_list(["a", "b"])
    donor.add_token_scores([-1.0, -2.0])
    donor.write_header_to_file()
    donor.write_kv_data_to_file()
    donor.close()
    write(Shape(2, 256, 2, 1, 512, 4, *kinds), tmp_path / "donor.gguf", tmp_path / "out.gguf")
    written = GGUFReader(tmp_path / "out.gguf")
    assert written.fields["tokenizer.ggml.tokens"].contents() == ["a", "b", "Ġword2", "Ġword3"]
    assert written.fields["tokenizer.ggml.scores"].contents() == [-1, -2, 0, 0]
    matrices = [each for each in written.tensors if each.tensor_type != Kind.F32]
    assert len(matrices) == 15
    for matrix in matrices:
        assert 0.005 < np.std(dequantize(matrix.data, matrix.tensor_type)) < 0.05
