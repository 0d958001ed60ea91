"""Does the recipes' jobs in PyTorch, and records their inputs and results in data/."""

import itertools
import json
import math
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional as F

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts" / "models"))
import fsrcnn as model  # noqa: E402

DATA = Path(__file__).parent / "data"
RECORDED_STEPS = 8


def to_bytes(image):
    return (255 * image).round().clamp(0, 255).to(torch.uint8)


def resized(image, size):
    return F.interpolate(image, size, mode="bilinear", antialias=True)


def pixel_places(height, width):
    return torch.stack(torch.meshgrid(torch.arange(width), torch.arange(height), indexing="xy"), -1).double()


def sample_at_pixels(image, places, padding_mode):
    """In float64 and with aligned corners, so that it shares no normalisation with the recipes."""
    grid = 2 * places / (torch.tensor(image.shape[:1:-1]) - 1) - 1
    return F.grid_sample(image.double(), grid[None], padding_mode=padding_mode, align_corners=True).float()


def face_crop():
    photo = to_bytes(resized(model.read_photo("astronaut")[..., :224, 96:384], (56, 72)))
    cos, sin = 0.8 * math.cos(0.2), 0.8 * math.sin(0.2)
    matrix = torch.tensor([[cos, sin, -17.5], [-sin, cos, -2.25]])
    places = (pixel_places(24, 24) - matrix[:, 2]) @ matrix[:, :2].double().inverse().T
    return {"photo": photo, "matrix": matrix, "crop": sample_at_pixels(photo / 255, places, "zeros")}


def flow_warp():
    frame = to_bytes(resized(model.read_photo("rocket"), (21, 31)))
    flow = F.interpolate(4 * torch.randn(1, 2, 3, 4), (21, 31), mode="bicubic")
    places = pixel_places(21, 31) + flow[0].permute(1, 2, 0)
    return {"frame": frame, "flow": flow, "warped": sample_at_pixels(frame / 255, places, "border")}


def pyramid_pool():
    maps = {"wide": torch.randn(2, 3, 9, 13), "small": torch.randn(2, 3, 5, 3)}
    levels = {name: [F.adaptive_max_pool2d(x, bins).flatten(1) for bins in (1, 2, 4)] for name, x in maps.items()}
    return maps | {f"{name}_pooled": torch.cat(parts, 1) for name, parts in levels.items()}


def segnet():
    features = torch.randn(1, 2, 15, 23)
    half, outer = F.max_pool2d(features, 2, return_indices=True)
    quarter, inner = F.max_pool2d(half, 2, return_indices=True)
    restored = F.max_unpool2d(quarter, inner, 2, output_size=half.shape)
    return {"features": features, "restored": F.max_unpool2d(restored, outer, 2, output_size=features.shape)}


def descend(objective, count):
    """The rule of descend.ts, on autograd's gradients. Yields each point and its loss."""
    point, size = torch.zeros(count, dtype=torch.float64), 1.0
    while True:
        gradient, loss = torch.func.grad_and_value(objective)(point)
        yield point, loss
        while not objective(point - size * gradient) < loss - size * gradient.square().sum() / 2:
            size /= 2
        point, size = point - size * gradient, 2 * size


def first_steps(objective, count):
    points, losses = zip(*itertools.islice(descend(objective, count), RECORDED_STEPS), strict=True)
    return torch.stack(points), torch.stack(losses)


def regress(features, counts):
    """The first losses of gradient descent, and the optimum as Newton's method finds it."""
    ones = torch.ones(len(counts), 1)
    standard = torch.cat([ones, (features - features.mean(0)) / features.std(0, correction=0)], 1)
    _, losses = first_steps(lambda weights: F.poisson_nll_loss(standard @ weights, counts), standard.shape[1])

    def loss(weights):
        return F.poisson_nll_loss(torch.cat([ones, features], 1) @ weights, counts)

    best = F.pad(counts.mean().log()[None], (0, features.shape[1]))
    for _ in range(20):
        best = best - torch.linalg.solve(torch.autograd.functional.hessian(loss, best), torch.func.grad(loss)(best))
    return {"losses": losses, "coefficients": best, "loss": loss(best)}


def visits():
    return torch.from_numpy(np.loadtxt(model.PUBLIC / "samples" / "doctor-visits.csv", delimiter=",", skiprows=1))


def poisson_fit():
    return regress(visits()[:, 1:], visits()[:, 0])


def correlated_fit():
    first = torch.randn(200, dtype=torch.float64)
    features = torch.stack([first, first + 1e-3 * torch.randn_like(first)], 1)
    counts = torch.poisson((1 + 0.5 * first).exp())
    return {"features": features.T, "counts": counts[None]} | regress(features, counts)


def move(image, pose):
    aspect = image.shape[3] / image.shape[2]
    angle, x, y = pose
    theta = torch.stack([angle.cos(), -angle.sin() / aspect, x, angle.sin() * aspect, angle.cos(), y])
    grid = F.affine_grid(theta.view(1, 2, 3).float(), image.shape, align_corners=False)
    return F.grid_sample(image, grid, "bicubic", "border", align_corners=False)


def descend_to(*sharp):
    image, target = (F.interpolate(resized(x, 8), x.shape[2:], mode="bicubic") for x in sharp)
    return first_steps(lambda pose: F.mse_loss(move(image, pose), target), 3)


def align():
    image = to_bytes(resized(model.brightness(model.read_photo("chelsea")), (32, 48)))
    truth = torch.tensor([math.radians(14), 0.12, -0.08], dtype=torch.float64)
    target = move(image / 255, truth)
    poses, losses = descend_to(image / 255, target)
    return {"image": image, "target": target, "truth": truth, "poses": poses, "losses": losses}


def align_views():
    """Two views of one scene, so that each shows things where the other has only padding."""
    scene = resized(model.brightness(model.read_photo("chelsea")), (64, 96))
    truth = torch.tensor([math.radians(14), 0.12, -0.08], dtype=torch.float64)
    # A view is half as large as the scene, so a shift counts half as much there.
    image, target = (x[..., 16:48, 24:72] for x in (scene, move(scene, truth * torch.tensor([1, 0.5, 0.5]))))
    return {"image": image, "target": target, "truth": truth}


@torch.no_grad()
def dcgan():
    """The weights are random, never trained. The running statistics are those of a few batches of noise."""
    layers = []
    for inputs, outputs, stride, padding in [(8, 16, 1, 0), (16, 8, 2, 1), (8, 4, 2, 1)]:
        layers += [nn.ConvTranspose2d(inputs, outputs, 4, stride, padding, bias=False), nn.BatchNorm2d(outputs)]
        nn.init.normal_(layers[-1].weight, 1, 0.2)
        nn.init.normal_(layers[-1].bias, 0, 0.2)
        layers.append(nn.ReLU())
    generator = nn.Sequential(*layers, nn.ConvTranspose2d(4, 3, 4, 2, 1, bias=False), nn.Tanh())
    for _ in range(50):
        generator(torch.randn(16, 8, 1, 1))
    save_file(generator.state_dict(), DATA / "dcgan-untrained.safetensors")
    noise = torch.randn(2, 8, 1, 1)
    return {"noise": noise, "pictures": generator.eval()(noise)}


@torch.no_grad()
def fsrcnn():
    network = model.fsrcnn()
    network.load_state_dict(load_file(model.WEIGHTS))
    photo = model.crop_to_scale(model.read_photo("chelsea"))

    def scores(truth):
        small = model.shrink(truth)
        return torch.tensor([model.psnr(network(small), truth), model.psnr(model.bicubic(small), truth)])

    middle = to_bytes(model.brightness(photo)[..., 60:240, 135:315])
    eye = to_bytes(model.shrink(photo)[..., 32:45, 48:65])
    brightness = model.brightness(eye / 255)
    return {
        "eye": eye,
        "enlarged": model.bicubic(eye / 255) + network(brightness) - model.bicubic(brightness),
        "middle": middle,
        "middle_psnr": scores(middle / 255),
        "whole_psnr": scores(model.brightness(photo)),
    }


def gradient_views():
    """By the link that shows them, the gradients of the playground's small calls."""

    def leaf(shape, *values):
        return torch.tensor(values, dtype=torch.float32).view(shape).requires_grad_()

    def back(output, incoming, **tensors):
        gradients = torch.autograd.grad(output, list(tensors.values()), torch.tensor(incoming).view_as(output).float())
        return dict(zip(tensors, (gradient.flatten() for gradient in gradients), strict=True))

    views = {}
    x = leaf((1, 1, 2, 3), 3, 8, 1, 5, 0, 9)
    cos, sin = math.cos(math.radians(25)) / 0.9, math.sin(math.radians(25)) / 0.9
    theta = leaf((1, 2, 3), cos, -sin, 0, sin, cos, 0)
    for mode in ("bilinear", "bicubic"):
        planes = F.affine_grid(theta, (1, 1, 2, 2), align_corners=False).permute(0, 3, 1, 2)
        output = F.grid_sample(x, planes.permute(0, 2, 3, 1), mode, "reflection", align_corners=False)
        link = f"grid-sample?preset=taps&mode={mode}&input=2x3:3,8,1,5,0,9&size=2,2&gradOutput=2x2:1,-2,3,0.5"
        views[link] = back(output, [1, -2, 3, 0.5], input=x, grid=planes, theta=theta)

    x, weight, bias = leaf((1, 1, 2, 2), 1, -2, 3, 4), leaf((1, 1, 3, 3), 1, 2, 1, 2, 4, 2, 1, 2, 1), leaf((1,), 0.5)
    link = "conv-transpose?preset=stamps&input=1x2x2:1,-2,3,4&bias=1:0.5&gradOutput=3x3:1,2,3,4,5,6,7,8,9"
    views[link] = back(F.conv_transpose2d(x, weight, bias, 2, 1), range(1, 10), input=x, weight=weight, bias=bias)

    x = leaf((1, 1, 1, 3), 0, 9, 0)
    link = "adaptive-max-pool?preset=wins-twice&gradOutput=2:2,5"
    views[link] = back(F.adaptive_max_pool2d(x, (1, 2)), [2, 5], input=x)

    x, target = leaf((3, 1), 0, 1, 2), leaf((3,), 1, 3, 7)
    views["poisson-loss?preset=broadcast"] = back(F.poisson_nll_loss(x, target), 1, input=x, target=target)
    return views


def playground(recorded):
    """What the playground shows for the settings that its tests use."""
    photo = resized(model.read_photo("chelsea"), (239, 360))
    target = move(photo, torch.tensor([math.radians(20), 0.15, -0.1], dtype=torch.float64))
    poses, losses = descend_to(resized(photo, (48, 72)), resized(target, (48, 72)))
    results = {
        **gradient_views(),
        "fit": {name: recorded[f"poisson_fit.{name}"] for name in ("losses", "coefficients", "loss")},
        "fitOfTwo": regress(visits()[:, [2, 6]], visits()[:, 0]),
        "fitOfAnother": regress(visits()[:300, [0, 6]], visits()[:300, 7]),
        "align": {"poses": poses, "losses": losses},
        "fsrcnn": {"psnr": recorded["fsrcnn.whole_psnr"]},
    }
    return {job: {name: value.tolist() for name, value in values.items()} for job, values in results.items()}


def main():
    torch.set_num_threads(1)
    recorded = {}
    for job in (
        face_crop,
        flow_warp,
        pyramid_pool,
        segnet,
        poisson_fit,
        correlated_fit,
        align,
        align_views,
        dcgan,
        fsrcnn,
    ):
        torch.manual_seed(0)
        recorded |= {f"{job.__name__}.{name}": value.contiguous() for name, value in job().items()}
    save_file(recorded, DATA / "pytorch.safetensors", {"source": f"PyTorch {torch.__version__}"})
    (DATA / "playground.json").write_text(json.dumps(playground(recorded)) + "\n")


if __name__ == "__main__":
    main()
