#include "ui/pages/library/ConnectionTester.h"

#include "models/document/FieldErrors.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

namespace ty::ui {

ConnectionTester::ConnectionTester(ServerSession& server, Source source, QObject* parent)
    : QObject(parent), m_server(server), m_source(std::move(source)), m_button(makeButton(tr("Test connection"))),
      m_outcome(makeParagraph())
{
    m_outcome->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_outcome->hide();
    connect(m_button, &QPushButton::clicked, this, &ConnectionTester::test);
}

void ConnectionTester::reset()
{
    m_call.abandon();
    report({});
}

void ConnectionTester::test()
{
    const auto conclude = [this](const Result<ConnectionTest>& test) {
        report(test ? test->message : messagesOrText(test.error()),
               test && test->ok ? ColorRole::Success : ColorRole::Danger);
    };
    const Result<LibraryItem> item = m_source();
    if (!item) {
        conclude(item.error());
        return;
    }
    report(tr("Testing…"));
    m_server.api().testSource(*item).then(m_call.next(), conclude);
}

void ConnectionTester::report(const QString& text, ColorRole colorRole)
{
    showText(m_outcome, text);
    setColorRole(m_outcome, colorRole);
}

} // namespace ty::ui
