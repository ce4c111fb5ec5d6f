#pragma once

#include "models/client/api/Api.h"

namespace ty {

enum class Health { Ok, Warning, Problem };
constexpr auto enumKeys(Health)
{
    return std::array{"ok", "warning", "problem"};
}

struct Finding {
    QString subject; ///< Such as "Disk" or "Cluster hpc".
    Health health = Health::Ok;
    QString text;
    QString remedy; ///< Empty if all is well.
};

/// Checks the installation, the server, its disk and GPUs, the environments and the clusters. It starts the personal
/// server and connects to clusters, and changes nothing else.
Call<QList<Finding>> runDoctor(Api& api);

} // namespace ty
