"""PyTorch's operators, gradients and compiler. It is imported when a tensor first needs them."""
