#pragma once

#include "tests/support/Service.h"

#include <QFileInfo>

namespace ty::test {

/// One of the conda environments that `./run test` makes. Throws if it is not there.
inline QString condaPrefix(const QString& name = "torch")
{
    const QString prefix = qEnvironmentVariable("TRAINYARD_TEST_CONDA") + '/' + name;
    if (!QFileInfo::exists(prefix + "/conda-meta"))
        throw std::runtime_error("Run this through ./run test frameworks, or ./run test clusters");
    return prefix;
}

/// The line of a job file that names it.
inline QString inConda(const QString& name = "torch")
{
    return "\nenvironment: {kind: conda, path: " + quoted(condaPrefix(name)) + '}';
}

} // namespace ty::test
