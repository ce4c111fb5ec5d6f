#include "app/cli/support/Submitting.h"
#include "models/client/transfer/LocalFiles.h"
#include "models/client/transfer/Placement.h"

namespace ty::cli {

void declareSubmit(Command command)
{
    const QString& path = command.text("FILE", "A job file in YAML or JSON, or - for standard input");
    const QString& name = command.text("--name NAME", "The job's name, instead of the one in the file");
    command.runs([&, submitting = Submitting::declare(command)](Session& session) -> Result<int> {
        const JobSpec placement = TRY(submitting.placement());
        JobFile file = TRY(readJobFile(path, session.api().locator().home(), [&](const JobSpec& written) {
            const JobSpec spec = overlay(written, placement);
            return withClusterNamed(spec, libraryFor(session, spec));
        }));
        if (!name.isEmpty())
            file.spec.name = name;
        if (file.document.value("compute").value("gpus").isNull())
            file.spec = withVisibleGpus(file.spec);
        const Result<int> result = submitting.submit(session, file.spec, file.folder, Submitting::Naming::AsGiven);
        return result ? result : withLines(result.error(), file.document);
    });
}

} // namespace ty::cli
