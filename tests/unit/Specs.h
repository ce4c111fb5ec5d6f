#pragma once

#include "models/domain/spec/JobFields.h"
#include "tests/support/Testing.h"

namespace ty::test {

inline JobSpec specOf(const QByteArray& jobFile)
{
    return must(readJobSpec(must(parseDocument(jobFile))));
}

} // namespace ty::test
