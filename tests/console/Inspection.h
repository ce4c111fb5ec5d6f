#pragma once

#include <QWidget>

namespace ty::test {

/// Fails the test unless all fits 1280 × 720 unclipped, every control has a name, and no text is taken for markup.
void inspectWindow(const QWidget& window);

} // namespace ty::test
