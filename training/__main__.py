"""Rebuilds the weights in src/nonet/vision: python -m training [cell] [corner] [edge]"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from nonet.vision.network import HEADS, STRIDES
from training.scenes import UNKNOWN, examples

# The channels of each convolution and the hidden units; the grids to render; the passes over their patches.
PLANS = {
    "cell": ((20, 40, 40, 48, 72), 3000, 5),
    "corner": ((16, 32, 32, 32, 64), 1700, 6),
    "edge": ((8, 16, 16, 16, 32), 1000, 3),
}
BATCH = 128
LEVELS = 80
"""Patches are kept as bytes, with so many levels between paper and ink."""


def build(network, shape):
    *channels, hidden = PLANS[network][0]
    layers, before = [], 1
    for width, stride in zip(channels, STRIDES, strict=True):
        side = 5 if before == 1 else 3
        layers += [
            nn.Conv2d(before, width, side, stride, side // 2, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(),
        ]
        before, shape = width, [-(-length // stride) for length in shape]
    layers += [
        nn.Flatten(),
        nn.Linear(before * shape[0] * shape[1], hidden, bias=False),
        nn.BatchNorm1d(hidden),
        nn.ReLU(),
    ]
    model = nn.Sequential(*layers, nn.Linear(hidden, sum(HEADS[network].values())))
    return model.to(memory_format=torch.channels_last)


def rendered(network, seeds):
    pairs = [
        ((ink * LEVELS).round().astype(np.int8), labels)
        for ink, labels in (examples(network, seed) for seed in seeds)
    ]
    ink, labels = (torch.from_numpy(np.concatenate(part)) for part in zip(*pairs, strict=True))
    return ink[:, None], labels


def scores(network, model, ink):
    values = (ink.float() / LEVELS).contiguous(memory_format=torch.channels_last)
    return model(values).split([*HEADS[network].values()], 1)


def train(network, model, ink, labels, passes):
    steps = len(ink) // BATCH
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-3, total_steps=passes * steps, pct_start=0.15
    )
    for _ in range(passes):
        for batch in torch.randperm(len(ink))[: steps * BATCH].split(BATCH):
            heads = zip(scores(network, model, ink[batch]), labels[batch].T, strict=True)
            loss = sum(
                nn.functional.cross_entropy(*head, ignore_index=UNKNOWN, reduction="sum") for head in heads
            )
            optimizer.zero_grad()
            (loss / BATCH).backward()
            optimizer.step()
            schedule.step()
    model.eval()


def save(model, path):
    """As `nonet.vision.network` reads them: each batch norm folded into its layer, and channels last."""
    layers = [layer for layer in model if isinstance(layer, nn.Conv2d | nn.Linear)]
    norms = [layer for layer in model if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d)]
    arrays = {}
    for number, layer in enumerate(layers):
        weights, biases, gains = layer.weight, layer.bias, 1
        if number < len(norms):
            norm = norms[number]
            gains = norm.weight / (norm.running_var + norm.eps).sqrt()
            biases = norm.bias - norm.running_mean * gains
        if number < len(STRIDES):
            weights = weights.permute(0, 2, 3, 1)
        elif number == len(STRIDES):
            weights = weights.reshape(len(weights), layers[number - 1].out_channels, -1).mT.flatten(1)
        scales = weights.flatten(1).abs().amax(1) / 127
        arrays[f"weights{number}"] = (weights.numpy().T / scales.numpy()).T.round().astype(np.int8)
        arrays[f"scales{number}"], arrays[f"biases{number}"] = (scales * gains).numpy(), biases.numpy()
    np.savez_compressed(path, **arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=[*PLANS])
    parser.add_argument("--share", type=float, default=1, help="render only this share of the grids")
    args = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for network in args.networks:
        start, (_, grids, passes) = time.process_time(), PLANS[network]
        torch.manual_seed(0)
        ink, labels = rendered(network, range(int(grids * args.share)))
        print(f"{network}: {len(ink):,} patches after {time.process_time() - start:.0f} s", flush=True)
        model = build(network, ink.shape[2:])
        train(network, model, ink, labels, passes)
        with torch.no_grad():
            save(
                model.requires_grad_(False), Path(__file__).parent.parent / f"src/nonet/vision/{network}.npz"
            )
            ink, labels = rendered(network, range(grids, grids + 60))
            for head, guess, truth in zip(HEADS[network], scores(network, model, ink), labels.T, strict=True):
                right = (guess.argmax(1) == truth)[truth != UNKNOWN].float().mean()
                print(f"  {head}: {right:.2%} right on fresh grids")
        print(f"  {time.process_time() - start:.0f} s of processor", flush=True)


main()
