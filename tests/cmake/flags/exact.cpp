// Stands for Kernlet's code: each function comes out differently under some part of fast math.
float rounded(float value) { return (value + 0x1.8p23F) - 0x1.8p23F; }
bool is_nan(const float* value) { return __builtin_isunordered(*value, 0.F) != 0; }
float without_negative_zero(float value) { return value + 0.F; }
float third(float value) { return value / 3; }
