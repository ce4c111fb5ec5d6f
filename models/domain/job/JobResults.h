#pragma once

#include <QStringList>

#include <array>
#include <optional>

namespace ty {

struct NamedText {
    QString name;
    QString value;

    bool operator==(const NamedText&) const = default;
};

struct MetricResult {
    QString name;
    std::optional<double> last; ///< Unset if it is NaN or infinite.
    std::optional<double> best; ///< Unset if the name does not say which way is better.
};

/// What a job ran with. What is unknown is empty.
struct Provenance {
    QString commit;
    QString diff; ///< The changes to tracked files that were not committed.
    QString python;
    QString cuda;
    QString driver;
    QString gpu;
    QList<NamedText> packages;
};

struct JobResults {
    QList<MetricResult> metrics;
    QList<NamedText> parameters;
    Provenance provenance;
};

/// How one job's code and environment differ from another's.
struct JobDifference {
    struct Change {
        QString name;
        QString from;
        QString to;
    };

    QList<Change> environment;
    QString code; ///< A unified diff.
};

enum class ImportChange { Added, Updated, Unchanged };
constexpr auto enumKeys(ImportChange)
{
    return std::array{"added", "updated", "unchanged"};
}

struct ImportedRun {
    QString id;
    QString name;
    ImportChange change = ImportChange::Added;
};

} // namespace ty
