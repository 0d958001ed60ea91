#pragma once

#include <kernlet/adaptive_max_pool2d.h>
#include <kernlet/affine_grid.h>
#include <kernlet/conv_transpose2d.h>
#include <kernlet/error.h>
#include <kernlet/gradients.h>
#include <kernlet/grid_sample.h>
#include <kernlet/image.h>
#include <kernlet/max_unpool2d.h>
#include <kernlet/options.h>
#include <kernlet/poisson_nll_loss.h>
#include <kernlet/quantization.h>
#include <kernlet/shapes.h>
#include <kernlet/tensor.h>
#include <kernlet/threads.h>
