#pragma once

#include "app/runner/Chore.h"

namespace ty::runner {

/// Makes the task's folders, copies its code, provides its data and pulls its image. What fails is recorded as an
/// event.
bool prepareTask(const Entry& entry, const Errand& errand);

/// Writes the launch's files into the run folder. Throws if it cannot.
void writeTaskFiles(const Entry& entry);

/// Removes what a task leaves outside its own folders: links, and downloads that were cut short.
void tidyUp(const run::Launch& launch);

/// The `source` verb, for the server. Standard input holds the secrets, and a launch with one source. `test` prints
/// what is there, and `checkout` puts a repository into the launch's working folder and prints its commit.
int serveSource(const std::string& action);

} // namespace ty::runner
