#pragma once

#include "app/server/host/Account.h"

#include <QHash>

namespace ty::server {

/// By a parameter's name: the option that turns it off, or nothing if leaving it out does.
using Switches = QHash<QString, QString>;

/// The names of the parameters whose values are true or false.
QStringList yesOrNoParameters(const JobSpec& spec);

/// Those of them that the job's scripts declare to take no value, as argparse's `store_true` and click's `is_flag` do.
/// `folder` has the job's code.
Switches switchesOf(const JobSpec& spec, const Account& account, const QString& folder);

/// The `resume` that the options of the job's scripts or their framework call for. Empty if they show none.
QStringList resumeArgumentsOf(const JobSpec& spec, const Account& account, const QString& folder);

/// Makes each of these parameters a bare flag where it is true, and turns it off where it is false.
JobSpec withSwitches(JobSpec spec, const Switches& switches);

} // namespace ty::server
