#pragma once

/// Does `flops` float32 multiplications and additions in registers, as fast as one core can. Pass 0.5 as `factor`.
extern "C" float multiply_add(double flops, float factor);
