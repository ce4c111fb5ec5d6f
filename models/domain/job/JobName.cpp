#include "models/domain/job/JobName.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace ty {

/// Random ids, drawn ahead and given out in rising order. Then a burst of jobs changes a few pages of each of the
/// store's indexes, and not one for each job. Neighbours still lie some 2³⁶ apart, so one id does not give the next
/// away.
QString newJobId()
{
    thread_local std::vector<quint64> drawn;
    if (drawn.empty()) {
        drawn.resize(4096);
        QRandomGenerator::system()->fillRange(drawn.data(), std::ssize(drawn));
        std::ranges::sort(drawn, std::greater());
        std::ranges::rotate(drawn, drawn.begin() + QRandomGenerator::system()->bounded(4096));
    }
    const quint64 id = drawn.back() >> 16;
    drawn.pop_back();
    return "j-" + QString::number(id, 16).rightJustified(12, '0');
}

bool isJobId(const QString& text)
{
    static const QRegularExpression shape(R"(^j-[0-9a-f]{12}\z)");
    return shape.match(text).hasMatch();
}

QString newGroupId()
{
    return 'g' + newJobId().sliced(1);
}

bool isGroupId(const QString& text)
{
    return text.startsWith('g') && isJobId('j' + text.sliced(1));
}

std::optional<QString> nameError(const QString& name)
{
    static const QRegularExpression unprintable(R"([\p{Cc}\p{Zl}\p{Zp}])");
    if (name.trimmed().isEmpty())
        return Tr::tr("Give the job a name.");
    if (const qsizetype length = name.toUcs4().size(); length > limits::nameLength)
        return Tr::tr("The name has %1 characters, and the limit is %2.").arg(length).arg(limits::nameLength);
    if (name.contains(unprintable))
        return Tr::tr("A name cannot contain a line break, a tab or another control character.");
    if (isJobId(name) || isGroupId(name))
        return Tr::tr("This has the shape of a job's id, so it cannot be a name.");
    return std::nullopt;
}

QString freeName(const QString& wanted, const std::function<bool(const QString&)>& isTaken)
{
    if (!isTaken(wanted))
        return wanted;
    // Only a short number counts up: in `resnet-50` it may be a counter, in `run-20240131` it is not.
    static const QRegularExpression counter(R"(^(.+)-([1-9]\d{0,3})$)");
    const QRegularExpressionMatch match = counter.match(wanted);
    const bool counts = match.hasMatch() && (match.captured(2).size() == 1 || isTaken(match.captured(1)));
    const QList<uint> stem = (counts ? match.captured(1) : wanted).toUcs4();
    for (int number = counts ? match.captured(2).toInt() + 1 : 2;; ++number) {
        const QString suffix = '-' + QString::number(number);
        const std::u32string head(stem.begin(),
                                  stem.begin() + std::min(stem.size(), limits::nameLength - suffix.size()));
        if (QString candidate = QString::fromStdU32String(head) + suffix; !isTaken(candidate))
            return candidate;
    }
}

QString fileNameOf(const QString& name)
{
    static const QRegularExpression awkward(R"([^\p{L}\p{N}_.=-]+|^\.)");
    return QString(name).replace(awkward, "_").left(60);
}

} // namespace ty
