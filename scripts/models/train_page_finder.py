"""Trains the playground's spatial transformer: node scripts/python.mjs onnx scripts/models/train_page_finder.py"""

from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

TARGET = Path(__file__).parents[2] / "web/public/models/page-finder.onnx"
HEIGHT, WIDTH, SHRINK = 192, 256, 8
STEPS, BATCH = 1200, 32
MIDDLE = torch.tensor([[0.65, 0, 0], [0, 0.65, 0]])


class PageFinder(nn.Module):
    """Finds a bright sheet on a dark ground, and samples the picture so that the sheet fills it."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 8, 4, 2, 1), nn.ReLU(), nn.Conv2d(8, 12, 3, 1, 1), nn.ReLU())
        self.locate = nn.Sequential(
            nn.AdaptiveMaxPool2d((6, 8)), nn.Flatten(), nn.Linear(576, 24), nn.Tanh(), nn.Linear(24, 6)
        )

    def theta(self, small: Tensor) -> Tensor:
        return self.locate(self.features(small - 0.5)).view(-1, 2, 3) + MIDDLE

    def forward(self, image: Tensor) -> Tensor:
        grid = F.affine_grid(self.theta(F.avg_pool2d(image, SHRINK)), [1, 3, HEIGHT, WIDTH], align_corners=False)
        return F.grid_sample(image, grid, align_corners=False)


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(BATCH, *shape)


def sheets() -> tuple[Tensor, Tensor]:
    """Small pictures of blotched sheets, and the theta of each."""
    theta = MIDDLE + uniform(-0.17, 0.17, 2, 3)
    inverse = torch.cat([theta, torch.tensor([0.0, 0, 1]).expand(BATCH, 1, 3)], 1).inverse()[:, :2]
    height, width = HEIGHT // SHRINK, WIDTH // SHRINK
    reach = F.affine_grid(inverse, [BATCH, 1, height, width], align_corners=False).abs().amax(-1)[:, None]
    inside = ((1 - reach) * 10 + 0.5).clamp(0, 1)
    ink = (reach < 0.85) * uniform(0, 1, 1, height, width) ** 3 * uniform(0, 0.7, 1, 1, 1)
    ground = uniform(0.05, 0.5, 3, 1, 1) + uniform(-0.05, 0.05, 1, height, width)
    return torch.lerp(ground, uniform(0.8, 1, 3, 1, 1) - ink, inside), theta


torch.manual_seed(0)
torch.set_num_threads(1)
model = PageFinder()
optimizer = torch.optim.Adam(model.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=STEPS)
for _ in range(STEPS):
    pictures, theta = sheets()
    loss = F.mse_loss(model.theta(pictures), theta)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    schedule.step()
print(f"Theta is off by {loss.sqrt().item():.4f}.")
example = (torch.zeros(1, 3, HEIGHT, WIDTH),)
torch.onnx.export(
    model.eval(), example, TARGET, input_names=["image"], output_names=["page"], opset_version=20, dynamo=False
)
