#include "ui/pages/access/SignInDialog.h"

#include "models/core/Text.h"
#include "ui/pages/common/FormDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

FormEntry secretEntry(const QString& key, const QString& label, const QString& hint = {})
{
    return {.key = key, .label = label, .hint = hint, .editor = FormEntry::Editor::Secret, .width = 6};
}

void askAboutCertificate(QWidget* parent, const KnownServer& server, const QString& fingerprint,
                         const std::function<void()>& trusted)
{
    const bool hasChanged = !server.fingerprint.isEmpty();
    const QString host = QUrl(server.url).host();
    auto* shown = new TextBlock(fingerprint.left(47) + '\n' + fingerprint.mid(48), Type::Code);
    shown->setAccessibleName(Tr::tr("Fingerprint"));
    QLayout* details = column(
        {makeParagraph(
             hasChanged ? Tr::tr("It is not the one that you trusted. Either an admin has replaced it, or "
                                 "someone is listening in. Its SHA-256 fingerprint is now:")
                        : Tr::tr("No authority that this computer knows has signed it. Its SHA-256 fingerprint is:")),
         panel(padded(column({shown}), space::s), "well"),
         makeParagraph(Tr::tr("Trust it only if your admin gave you the same. Your password has not been sent."))});
    Dialog* dialog = confirm(
        parent,
        (hasChanged ? Tr::tr("The certificate of %1 has changed") : Tr::tr("Trust the certificate of %1?")).arg(host),
        details, Tr::tr("Trust and sign in"), trusted);
    if (!hasChanged)
        restyle(dialog->lastButton(), "kind", keyOf(ButtonKind::Primary));
}

struct SigningIn {
    ServerProfiles profiles;
    std::function<void(const ServerLocator&)> signedIn;
    /// By URL, so that a mistyped password does not bring the question up again.
    std::shared_ptr<QHash<QString, QString>> accepted = std::make_shared<QHash<QString, QString>>();

    void operator()(const DocumentNode& values, QObject* owner, const std::function<void(const Result<>&)>& done) const
    {
        const Result<QString> url = ServerProfiles::urlFrom(values.value("address").text);
        const SignIn who{values.value("name").text, values.value("password").text, QSysInfo::machineHostName()};
        if (!url || who.name.isEmpty() || who.password.isEmpty()) {
            if (!url)
                done(url.error());
            else if (who.name.isEmpty())
                done(Error::at({{"name", Tr::tr("Give your name on that server.")}}));
            else
                done(Error::at({{"password", Tr::tr("Give your password.")}}));
            return;
        }
        profiles.signIn(*url, who, accepted->value(*url)).then(owner, [=, *this](const Result<ServerLocator>& locator) {
            const QString fingerprint = locator ? QString() : Transport::certificateIn(locator.error());
            if (fingerprint.isEmpty()) {
                done(locator ? Result<>() : locator.error());
                if (locator)
                    signedIn(*locator);
                return;
            }
            done(Error{ErrorCode::Cancelled});
            askAboutCertificate(static_cast<QWidget*>(owner), profiles.find(*url), fingerprint, [=, *this] {
                accepted->insert(*url, fingerprint);
                (*this)(values, owner, done);
            });
        });
    }
};

} // namespace

void openSignInDialog(QWidget* parent, const ServerProfiles& profiles, const QString& url,
                      const std::function<void(const ServerLocator&)>& signedIn)
{
    auto* fields = new FieldSet(
        {{.key = "address", .label = Tr::tr("Server"), .hint = Tr::tr("Such as gpu1.example.org:8443"), .width = 6},
         {.key = "name", .label = Tr::tr("Name"), .width = 6},
         secretEntry("password", Tr::tr("Password"))},
        {});
    fields->enter("address", url);
    fields->enter("name", profiles.find(url).member);
    openFormDialog(parent, Tr::tr("Sign in to a team server"), fields, SigningIn{profiles, signedIn},
                   Tr::tr("Sign in"));
    if (!profiles.find(url).member.isEmpty())
        fields->editorOf("password")->setFocus();
}

void openPasswordDialog(QWidget* parent, ServerSession& server)
{
    auto* fields = new FieldSet({secretEntry("current", Tr::tr("Current password")),
                                 secretEntry("password", Tr::tr("New password"), Tr::tr("12 characters or more")),
                                 secretEntry("again", Tr::tr("New password again"))},
                                {});
    openFormDialog(parent, Tr::tr("Change your password"), fields,
                   [&server](const DocumentNode& values, QObject* owner, const auto& done) {
                       if (values.value("again").text != values.value("password").text)
                           done(Error::at({{"again", Tr::tr("It differs from the one above.")}}));
                       else
                           server.api()
                               .changePassword({values.value("current").text, values.value("password").text})
                               .then(owner, done);
                   });
}

} // namespace ty::ui
