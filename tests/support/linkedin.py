"""A made-up LinkedIn export. All that must stay out of a project has "hush" in it."""

import zipfile

EXPORT = {
    "Profile.csv": (
        "First Name,Last Name,Maiden Name,Address,Birth Date,Headline,Summary,Industry,Zip Code,"
        "Geo Location,Twitter Handles,Websites,Instant Messengers\n"
        'Inês,Marão,Hush,"1 Hush Road, Porto",Hush 5,Engineer | hush@example.com,'
        "I build queues.  I teach. See me at 1 Hush Road. "
        'Hush: +351 912 345 678,Software,HUSH1,"Porto, Portugal",[ines],'
        '"[BLOG:https://ines.example,OTHER:github.com/ines,OTHER:https://t.me/hush]",[SKYPE:hush]\n'
    ),
    "Positions.csv": (
        "Company Name,Title,Description,Location,Started On,Finished On\n"
        '"Quay, Ltd",Staff Engineer,'
        "Freight.  • Cut waits by 40%  • Led five; hired two,,Mar 2021,\n"
        '"Quay, Ltd",Intern,,,2015,Jan 2016\n'
    ),
    "Education.csv": (
        "School Name,Start Date,End Date,Notes,Degree Name,Activities\nDouro,2012,,,MSc,Chess\n"
    ),
    "Skills.csv": "Name\nPython\nC++\nC\nPython\n",
    "Languages.csv": "Name,Proficiency\nGerman,LIMITED_WORKING\n",
    "Certifications.csv": (
        "Name,Url,Authority,Started On,Finished On,License Number\nCKA,,CNCF,May 2022,,HUSH\n"
    ),
    "Projects.csv": (
        "Title,Description,Url,Started On,Finished On\nKite,It flies.,https://kite.example,,\n"
    ),
    "Publications.csv": (
        'Name,Published On,Description,Publisher,Url\nOn locks,"Nov 21, 2019",,Press,\n'
    ),
    "Honors.csv": "Title,Description,Issued On\nPrize,,Jun 2018\n",
    **dict.fromkeys(["messages.csv", "Connections.csv", "PhoneNumbers.csv", "hush.md"], "hush"),
}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path
