#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/library/Library.h"

// What both clients need to know to put a job, an environment or data on a cluster.

namespace ty {

/// Names the cluster that the job's template or compute resource would bring along.
JobSpec withClusterNamed(JobSpec spec, const Library& library);
/// Whether it is reached by ssh, and so has none of the server's folders.
bool hasOwnDisk(const Library& library, const QString& cluster);
/// All but the server's computer, or those whose capabilities are wanted.
QStringList clusterNames(const Library& library,
                         const std::function<bool(const Capabilities&)>& isWanted = &Capabilities::isRemote);

/// `item` is an environment or a data source. An empty path removes the location.
LibraryItem withLocation(LibraryItem item, const QString& cluster, const QString& path);
/// Where an upload of this data goes unless the user says otherwise.
QString usualUploadPath(const DataSource& source, const ClusterStatus& cluster);

/// For a job that would have run in a folder of this computer: that goes along as a snapshot.
JobSpec withFolderSent(JobSpec spec);

} // namespace ty
