"""Compares the schemes on ResNet-50, with ResNet-18 as its backup. Both come from Hugging Face.

    pip install timm
    python imagenet.py PHOTOS

PHOTOS is a folder with 100 or more JPEG files, at any depth. This also writes photos.npy, for

    laggard compare --workload python:imagenet.py:large --backup python:imagenet.py:small \\
                    --input photos.npy --workers 25 --clock virtual
"""

import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

large = timm.create_model("hf_hub:timm/resnet50.a1_in1k", pretrained=True).eval()
small = timm.create_model("hf_hub:timm/resnet18.a1_in1k", pretrained=True).eval()


def main(folder: Path) -> None:
    import laggard  # the program needs only the two models from this file

    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(large))
    files = sorted(one for one in folder.rglob("*") if one.suffix.lower() in (".jpg", ".jpeg"))
    x = np.stack([prepare(Image.open(file).convert("RGB")).numpy() for file in files])
    x = np.random.default_rng(0).permutation(x)[: len(x) // 20 * 20]
    np.save("photos.npy", x)

    results = laggard.sweep(
        torch.no_grad()(lambda batch: large(torch.as_tensor(batch))),
        x,
        backup=torch.no_grad()(lambda batch: small(torch.as_tensor(batch))),
        batched=True,
        classifier=True,
        scheme=["uncoded", "replicate", "hedge", "bacc", "letcc", "kriging", "backup"],
        hedge_after="equal-work",
        points=20,
        workers=25,
        drop=0.1,
        rounds=50,
    )
    for cell in results:
        print("{series:10} work {work_per_input:.0%}, agreement {agreement:.1%}".format(**cell))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
