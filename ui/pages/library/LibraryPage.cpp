#include "ui/pages/library/LibraryPage.h"

#include "models/client/transfer/Placement.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "models/presentation/ClusterDetails.h"
#include "models/presentation/Fit.h"
#include "models/presentation/ItemDetails.h"
#include "ui/pages/clusters/ClusterTest.h"
#include "ui/pages/common/Verbs.h"
#include "ui/pages/library/ItemCard.h"
#include "ui/pages/library/ItemDialog.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

QString purposeOf(LibraryKind kind)
{
    const QStringList purposes{
        LibraryPage::tr("A project keeps its jobs and its own library items together."),
        LibraryPage::tr("A template is any part of a job, with the parameters and inputs that it asks for."),
        LibraryPage::tr(
            "Where the code runs: the computer's own programs, a venv, a conda environment or a container image."),
        LibraryPage::tr("How many CPUs and GPUs, and how much memory, a job takes."),
        LibraryPage::tr("A folder, a download, a git repository or a bucket that jobs read from or export to."),
        LibraryPage::tr("Tokens, passwords and keys. They are stored encrypted, and masked in every log."),
        LibraryPage::tr("Where jobs run. A cluster's location shows on its compute cards.")};
    return purposes[static_cast<int>(kind)];
}

/// A name cannot hold a line break.
QString cardKeyOf(const LibraryItem& item)
{
    return item.name + '\n' + item.project;
}

} // namespace

QAction* LibraryPage::addSpecialVerb()
{
    if (m_kind == LibraryKind::Environment)
        return addVerb(m_server.isRemote() ? tr("Find on the server") : tr("Find on this computer"), "search",
                       Qt::Key_F5, &LibraryPage::discover);
    if (m_kind == LibraryKind::Template)
        return addVerb(tr("Train with it"), "play", Qt::CTRL | Qt::Key_R, &LibraryPage::train);
    if (m_kind == LibraryKind::Cluster)
        return addVerb(tr("Test"), "refresh", Qt::Key_F5, &LibraryPage::test);
    return nullptr;
}

LibraryPage::LibraryPage(ServerSession& server, LibraryKind kind)
    : m_server(server), m_kind(kind),
      m_new(addVerb(kind == LibraryKind::Cluster ? tr("Add cluster") : tr("New %1").arg(noun(kind)), "plus",
                    Qt::CTRL | Qt::SHIFT | Qt::Key_N, &LibraryPage::create)),
      m_edit(addVerb(tr("Edit"), "pencil", Qt::CTRL | Qt::Key_E, &LibraryPage::edit)),
      m_duplicate(addVerb(tr("Duplicate"), "copy", Qt::CTRL | Qt::Key_D, &LibraryPage::duplicate)),
      m_delete(addVerb(tr("Delete"), "trash", Qt::Key_Delete, &LibraryPage::remove)), m_special(addSpecialVerb()),
      m_search(makeSearchBox(tr("Search %1").arg(label(kind).toLower()))), m_gallery(new CardGallery(m_search)),
      m_tester(new ConnectionTester(
          server, [this] { return m_selected; }, this)),
      m_usedBy(new UsedBy(server)), m_locations(new LocationList(server))
{
    m_new->setIcon(icon("plus", ColorRole::OnAccent));
    m_placeholder = new Placeholder({makeButton(m_new, ButtonKind::Primary)});

    auto* noMatch = new Placeholder;
    noMatch->setMessage("search", tr("Nothing matches the search"));
    for (Placeholder* card : {m_placeholder, noMatch}) {
        card->setProperty("look", "card");
        card->setAttribute(Qt::WA_StyledBackground);
    }
    QBoxLayout* tools = row({makeButton(m_edit), makeButton(m_duplicate), makeButton(m_delete)});
    if (m_special)
        tools->addWidget(makeButton(m_special));
    tools->addWidget(m_tester->button());
    tools->addStretch();
    m_body->addWidget(m_placeholder);
    m_body->addWidget(panel(
        column({tools, {row({{scrolling(column({m_gallery, stretch})), 1}, makeDetails()}, space::m), 1}}, space::m)));
    m_body->addWidget(noMatch);
    m_tester->button()->setVisible(kind == LibraryKind::Data);
    QPushButton* add = makeButton(m_new, ButtonKind::Primary);
    setLayout(
        column({row({makePageTitle(label(kind)), stretch, {m_search, 20}, add}), m_notice, {m_body, 1}}, space::m));
    setMinimumWidth(720);

    const auto showHeader = [this, add] {
        m_search->setVisible(m_body->currentIndex() > 0);
        add->setVisible(m_body->currentIndex() > 0);
    };
    showHeader();
    connect(m_body, &QStackedWidget::currentChanged, this, showHeader);
    connect(m_gallery, &CardGallery::picked, this, [this](const QString& key) {
        m_selected = {.kind = m_kind, .name = key.section('\n', 0, 0), .project = key.section('\n', 1)};
        refresh();
    });
    connect(m_gallery, &CardGallery::opened, m_edit, &QAction::trigger);
    connect(m_usedBy, &UsedBy::itemRequested, this, &LibraryPage::itemRequested);
    connect(m_usedBy, &UsedBy::jobRequested, this, &LibraryPage::jobRequested);
    connect(&server, &ServerSession::libraryChanged, this, &LibraryPage::refresh);
    connect(&server, &ServerSession::machineChanged, this, &LibraryPage::refresh);
    connect(&server, &ServerSession::clustersChanged, this, &LibraryPage::refresh);
    connect(&server, &ServerSession::stateChanged, this, &LibraryPage::refresh);
    connect(&server, &ServerSession::rightsChanged, this, &LibraryPage::refresh);
    connect(m_search, &QLineEdit::textChanged, this, &LibraryPage::refresh);
    addAction(tr("Search"), QKeySequence::Find, m_gallery, &CardGallery::focusSearch);
}

QAction* LibraryPage::addVerb(const QString& text, const QString& iconName, const QKeySequence& keys,
                              void (LibraryPage::*handler)())
{
    QAction* action = ui::addVerb(this, text, iconName, keys);
    connect(action, &QAction::triggered, m_notice, &QWidget::hide);
    connect(action, &QAction::triggered, this, handler);
    return action;
}

QWidget* LibraryPage::makeDetails()
{
    m_heading->setAccessibleName(tr("Selected"));
    QLayout* content =
        column({m_heading, m_tester->outcome(), m_details, m_locations, rule(), m_usedBy, stretch}, space::m);
    QWidget* details = panel(padded(column({scrolling(padded(content, space::l))}), 1), "card");
    details->setFixedWidth(380);
    return details;
}

void LibraryPage::setProject(const QString& project)
{
    m_project = project;
    refresh();
}

void LibraryPage::select(const ItemKey& key)
{
    m_search->clear();
    m_selected = {.kind = key.kind, .name = key.name, .project = key.project};
    refresh();
    m_gallery->focusChosen();
}

QList<LibraryItem> LibraryPage::shownItems() const
{
    QList<LibraryItem> items = m_server.library().ofKind(m_kind);
    items.removeIf([this](const LibraryItem& item) {
        return !m_project.isEmpty() && !item.project.isEmpty() && item.project != m_project;
    });
    std::ranges::stable_partition(items, [](const LibraryItem& item) { return !item.builtIn; });
    return items;
}

void LibraryPage::refresh()
{
    if (!isVisible())
        return;
    const QList<LibraryItem> items = shownItems();
    QList<LibraryItem> found = items;
    found.removeIf([this](const LibraryItem& item) { return !cardOf(item, m_server).matches(m_search->text()); });
    const auto selected = std::ranges::find(found, m_selected.key(), &LibraryItem::key);
    if (const LibraryItem now = selected == found.end() ? found.value(0) : *selected;
        std::exchange(m_selected, now) != now)
        m_tester->reset();
    QList<Card> cards;
    for (const LibraryItem& item : items) {
        Card& card = cards.emplace_back(cardOf(item, m_server));
        card.key = cardKeyOf(item);
        card.isChosen = item.key() == m_selected.key();
    }
    m_gallery->setCards(cards);
    if (m_server.library().items.isEmpty())
        m_placeholder->setMessage("alert", tr("No connection to the server"),
                                  tr("The library appears here once it answers."));
    else
        m_placeholder->setMessage(
            iconNameOf(m_kind),
            (m_project.isEmpty() ? tr("No %1 yet") : tr("No %1 for this project")).arg(label(m_kind).toLower()),
            purposeOf(m_kind));
    if (items.isEmpty())
        m_body->setCurrentIndex(0);
    else
        m_body->setCurrentIndex(found.isEmpty() ? 2 : 1);
    offerVerbs();
    if (!found.isEmpty())
        showDetails();
}

void LibraryPage::showDetails()
{
    QList<Detail> details = itemDetails(m_selected);
    if (m_kind == LibraryKind::Compute) {
        const Fit fit = m_server.fitOf(m_selected.spec);
        if (const QString location = cardOf(m_selected, m_server).aside;
            !location.isEmpty() && !m_selected.spec.isOnCluster())
            details << Detail{tr("Location"), location};
        if (m_server.isLive())
            details << Detail{tr("Right now"), fit.text()};
    }
    if (m_selected.access.isCluster())
        details = details.first(1) + clusterDetails(m_server.statusOf(m_selected.name)) + details.sliced(1);

    QList<LocationList::Entry> locations;
    const bool hasLocations = (m_kind == LibraryKind::Environment || m_kind == LibraryKind::Data)
                              && !m_server.member().whyNotChange(m_selected);
    for (const QString& cluster : hasLocations ? clusterNames(m_server.library()) : QStringList()) {
        locations << LocationList::Entry{tr("On %1").arg(cluster), cluster, m_selected, true};
        if (m_locations->offers(locations.last()))
            details.removeIf([&](const Detail& detail) { return detail.label == locations.last().title; });
    }
    m_locations->setEntries(locations);
    m_heading->setContent(m_selected.heading());
    m_details->setDetails(details);
    m_usedBy->setItem(m_selected.key());
}

void LibraryPage::offerVerbs()
{
    const auto offer = [this](QAction* action, std::initializer_list<std::optional<QString>> reasons) {
        offerVerb(action, m_server, {}, firstReason(reasons));
    };
    const Member& member = m_server.member();
    const auto ifNone = reasonIf(m_selected.name.isEmpty(), tr("Select one first."));
    const auto ifLocal = reasonIf(m_kind == LibraryKind::Cluster && !m_selected.access.isCluster(),
                                  tr("This is the server's own computer."));
    const auto ifBuiltIn =
        reasonIf(m_selected.builtIn, tr("It comes with Trainyard. Duplicate it, and change the copy."));
    const auto ifFixed = firstReason({ifBuiltIn, ifNone, member.whyNotChange(m_selected)});
    const auto ifNoNew = member.whyNotChange({.kind = m_kind, .project = projectForNew(), .owner = member.name});
    const bool isNeeded = m_kind != LibraryKind::Cluster && !m_selected.isPrivate()
                          && !m_server.library().dependentsOf(m_selected).isEmpty();

    offer(m_new, {ifNoNew});
    offer(m_edit, {ifFixed});
    offer(m_duplicate, {ifNoNew, ifNone, ifLocal});
    offer(m_delete, {reasonIf(m_selected.key().isDefault(), tr("A job that names no other needs this one.")),
                     reasonIf(isNeeded, tr("The items under “Used by” need it.")), ifFixed});
    if (m_special)
        offer(m_special, {member.whyNotWork(), m_kind == LibraryKind::Environment ? std::nullopt : ifNone, ifLocal});
    m_tester->button()->setEnabled(m_server.isLive() && !ifNone && !member.whyNotWork());
}

QString LibraryPage::projectForNew() const
{
    const Member& member = m_server.member();
    if (!isScoped(m_kind))
        return QString();
    if (m_project.isEmpty() && !member.isAdmin())
        return member.usualProject();
    return m_project;
}

void LibraryPage::create()
{
    DocumentNode seed = DocumentNode::map();
    seed.addText("project", projectForNew());
    ItemDialog::create(this, m_server, m_kind, seed, [this](const LibraryItem& item) {
        emit itemRequested(item.key());
        if (item.access.isCluster() && !m_server.member().whyNotWork())
            openClusterTest(this, m_server, item.name);
    });
}

void LibraryPage::edit()
{
    ItemDialog::edit(this, m_server, m_selected, [this](const LibraryItem& item) { emit itemRequested(item.key()); });
}

void LibraryPage::duplicate()
{
    const QString project = m_selected.project.isEmpty() ? projectForNew() : m_selected.project;
    m_server.api().duplicateItem(m_selected.key(), {}, project).then(this, [this](const Result<LibraryItem>& copy) {
        if (!copy) {
            m_notice->announce(messagesOrText(copy.error()));
            return;
        }
        m_server.adopt(*copy);
        select(copy->key());
    });
}

void LibraryPage::remove()
{
    QString effect = tr("Jobs keep their own copy of it. No files are deleted.");
    if (m_kind == LibraryKind::Credential)
        effect = tr("Its secret is lost, and a job that needs it can no longer be activated.");
    else if (m_kind == LibraryKind::Cluster)
        effect = tr("Only a cluster whose jobs have ended can be deleted. Its compute resources go with it. "
                    "Jobs keep their logs here, and nothing on the cluster is deleted.");
    else if (m_kind == LibraryKind::Project)
        effect = tr("Only an empty project can be deleted.");
    confirm(this, tr("Delete the %1 %2?").arg(noun(m_kind), inQuotes(m_selected.heading())), effect, tr("Delete"),
            [this, key = m_selected.key()] {
                m_server.api().removeItem(key).then(this, [this](const Result<>& removed) {
                    if (!removed)
                        m_notice->announce(removed.error().message);
                });
            });
}

void LibraryPage::discover()
{
    m_server.api().discoverEnvironments().then(this, [this](const Result<Page<LibraryItem>>& found) {
        if (!found) {
            m_notice->announce(found.error().message);
            return;
        }
        QStringList names;
        for (const LibraryItem& item : found->items)
            names << inQuotes(item.name);
        m_notice->report(names.isEmpty()
                             ? tr("No new environment was found. To add one from any folder, use “New environment”.")
                             : tr("Added %1.").arg(names.join(", ")));
    });
}

void LibraryPage::test()
{
    openClusterTest(this, m_server, m_selected.name);
}

void LibraryPage::train()
{
    emit newJobRequested(m_selected);
}

} // namespace ty::ui
