import pytest
import torch
from torch.nn import functional

from rasa_s2stemp.reply.index import Index


@pytest.mark.parametrize(("rows", "recall"), [(3, 1), (500, 1), (20_000, 0.95)])
def test_it_finds_what_a_full_search_finds(rows, recall):
    """As in sentence vectors, some directions vary more than others."""
    noise = torch.randn(rows + 10, 200, generator=torch.Generator().manual_seed(0))
    vectors, queries = functional.normalize(noise / torch.arange(1, 201).sqrt()).split([rows, 10])
    index, shares = Index(vectors), []
    for query in queries:
        exact = (vectors @ query).argsort(descending=True)[:20].tolist()
        found = index.nearest(query, 20).tolist()
        assert found[0] == exact[0]
        shares.append(len(set(found) & set(exact)) / len(exact))
    assert sum(shares) / len(shares) >= recall
