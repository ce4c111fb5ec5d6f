#include "ui/pages/wizard/LinkList.h"

#include "models/core/Background.h"
#include "models/core/Units.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QCheckBox>

namespace ty::ui {
namespace {

QString explanationOf(const BulkyEntry& entry, bool isFar)
{
    if (entry.kind == BulkyEntry::Kind::Data)
        return isFar ? LinkList::tr("Too large to send. Looked for at the same path")
                     : LinkList::tr("Data is always linked");
    if (entry.kind == BulkyEntry::Kind::Secret)
        return isFar ? LinkList::tr("May hold secrets, so it is not sent") : LinkList::tr("May hold secrets");
    return entry.bytes > 0 ? LinkList::tr("%1 of results, otherwise copied").arg(formatSize(entry.bytes)) : QString();
}

} // namespace

LinkList::LinkList() : m_boxes(column({}, 0))
{
    QLabel* help = makeParagraph(
        tr("A ticked entry is shared with your folder, so what the job writes there changes the original."),
        Type::Caption);
    setLayout(column({panel(
        padded(column({makeLabel(tr("Link instead of copying"), Type::Strong), help, m_boxes}, space::xs), space::m),
        "well")}));
    hide();
}

void LinkList::look(const JobSpec& spec, CodeFolder::Use use)
{
    m_links = spec.links();
    m_looking.abandon();
    showEntries({}, use);
    if (!spec.code.as<LocalPath>() || !spec.snapshot.isEmpty())
        return;
    const auto search = [code = CodeFolder::of(spec, use)](const Cancelled& cancelled) {
        return bulkyEntries(code, [&cancelled] { return !cancelled; });
    };
    inBackground(search).then(m_looking.next(),
                              [this, use](const QList<BulkyEntry>& entries) { showEntries(entries, use); });
}

void LinkList::showEntries(QList<BulkyEntry> entries, CodeFolder::Use use)
{
    constexpr qsizetype mostShown = 8;
    const bool isFar = use == CodeFolder::Use::Elsewhere;
    // The results come last, and only they are a choice.
    entries = entries.mid(std::max<qsizetype>(entries.size() - mostShown, 0));
    for (const QString& path : std::as_const(m_links)) // These have not been looked at.
        entries << BulkyEntry{path, BulkyEntry::Kind::Results};

    clearLayout(m_boxes);
    for (const BulkyEntry& entry : std::as_const(entries)) {
        const QString shown = fontMetrics().elidedText(entry.path + (entry.isFolder ? "/" : ""), Qt::ElideMiddle, 240);
        const bool isChoice = entry.kind == BulkyEntry::Kind::Results;
        auto* box = new QCheckBox(QString(shown).replace('&', "&&"));
        box->setAccessibleName(entry.path);
        box->setChecked(!isChoice || m_links.contains(entry.path));
        box->setEnabled(!isFar ? isChoice : m_links.contains(entry.path));
        box->setToolTip(explanationOf(entry, isFar));
        m_boxes->addWidget(
            panel(row({box, stretch, makeLabel(explanationOf(entry, isFar), Type::Caption, ColorRole::Muted)})));
        connect(box, &QCheckBox::clicked, this, [this, path = entry.path](bool isLinked) {
            m_links.removeAll(path);
            if (isLinked)
                m_links << path;
            emit edited();
        });
    }
    setVisible(!entries.isEmpty());
    renewTabOrder(this);
}

} // namespace ty::ui
