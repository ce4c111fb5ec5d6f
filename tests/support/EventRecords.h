#pragma once

#include "models/results/EventWriter.h"

// The records of an event file, for tests and benchmarks that need many or odd ones.
namespace ty::test {

enum class Encoding { Simple, Tensor, TensorWithoutMetadata };

QByteArray recordOf(const QByteArray& message);
QByteArray recordHead(quint64 length);
QByteArray scalarRecord(const QByteArray& tag, qint64 step, float value, Encoding encoding = Encoding::Simple);

} // namespace ty::test
